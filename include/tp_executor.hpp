// The C++17 interface of tp_executor. tp_executor.h is the reference for what each call does.
#ifndef TP_EXECUTOR_HPP
#define TP_EXECUTOR_HPP

#include "tp_executor/collector.hpp"
#include "tp_executor/executor.hpp"
#include "tp_executor/group.hpp"
#include "tp_executor/this_task.hpp"

#endif
