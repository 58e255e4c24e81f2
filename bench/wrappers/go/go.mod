module bench

go 1.21

require tpexecutor v0.0.0

replace tpexecutor => ../../../bindings/go
