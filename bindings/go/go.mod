module tpexecutor

go 1.21
