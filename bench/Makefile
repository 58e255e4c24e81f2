# Installs the peers and builds the drivers under .tools/. bench/run asks for the ones that it needs.
ROOT := $(abspath ..)
PEERS := $(ROOT)/.tools/peers
OUT := $(ROOT)/.tools/bench
PACKAGES := openjdk=25 folly tbb-devel taskflow libboost-headers gxx_linux-64 glib pkg-config
INSTALLED := $(PEERS)/conda-meta/history
TOOLCHAINS := $(ROOT)/.tools/python/bin/zig
LIBRARY := $(OUT)/lib/libtp_executor.so
BUILD_LIBRARY := cargo build --quiet --release --manifest-path $(ROOT)/Cargo.toml --target-dir $(ROOT)/target

# One compiler and one set of flags for every native pool.
CXX := $(PEERS)/bin/x86_64-conda-linux-gnu-g++
CXXFLAGS := -std=c++20 -O2 -g -DNDEBUG -Wall -Wextra -pthread -isystem $(PEERS)/include -I$(ROOT)/include
# A RUNPATH, unlike an RPATH, yields to LD_LIBRARY_PATH, which is how another build of the library is chosen.
LDFLAGS := -L$(OUT)/lib -L$(PEERS)/lib -Wl,--enable-new-dtags,-rpath,$(OUT)/lib:$(PEERS)/lib

FLAGS_ours := -ltp_executor
FLAGS_allocations := -ltp_executor
FLAGS_folly := -DGLOG_USE_GLOG_EXPORT -lfolly -lglog -lfmt -Wl,--no-as-needed -ljemalloc
FLAGS_tbb := -ltbb
FLAGS_glib = $(shell $(PEERS)/bin/pkg-config --cflags --libs glib-2.0)
FLAGS_rayon := $(OUT)/rayon/release/librayon_for_c.a

POOLS := $(basename $(notdir $(wildcard native/pools/*.cpp)))
NATIVE := $(POOLS) machine allocations
vpath %.cpp native native/pools

.PHONY: all library wrappers jvm $(NATIVE)
all: library wrappers jvm $(NATIVE)
$(NATIVE): %: $(OUT)/bin/%
jvm: $(OUT)/classes/Driver.class

library:
	$(BUILD_LIBRARY)

$(LIBRARY): | $(OUT)/lib
	$(BUILD_LIBRARY)
	ln -sf $(ROOT)/target/release/libtp_executor.so $@.0
	ln -sf libtp_executor.so.0 $@

$(INSTALLED):
	micromamba create --quiet --yes --prefix $(PEERS) --override-channels --channel conda-forge $(PACKAGES)

$(OUT)/bin/%: %.cpp Makefile | $(INSTALLED) $(OUT)/bin $(OUT)/deps
	$(CXX) $(CXXFLAGS) -MMD -MP -MF $(OUT)/deps/$*.d $< -o $@ $(LDFLAGS) $(FLAGS_$*)

$(OUT)/bin/ours $(OUT)/bin/allocations: | $(LIBRARY)
$(OUT)/bin/rayon: $(FLAGS_rayon)

$(FLAGS_rayon): rayon/Cargo.toml rayon/Cargo.lock rayon/src/lib.rs
	cargo build --quiet --release --locked --manifest-path rayon/Cargo.toml --target-dir $(OUT)/rayon

$(OUT)/classes/Driver.class: $(wildcard jvm/*.java) | $(INSTALLED)
	$(PEERS)/bin/javac -Xlint:all -Werror -d $(@D) $^

# Zig and Go, as the tests fetch them.
$(TOOLCHAINS):
	cd $(ROOT) && bash -euc '. scripts/tools.sh'

wrappers: | $(INSTALLED) $(TOOLCHAINS) $(LIBRARY) $(OUT)/bin
	CXX=$(CXX) wrappers/build $(OUT)/bin $(OUT)/lib

$(OUT)/bin $(OUT)/lib $(OUT)/deps:
	mkdir -p $@

-include $(wildcard $(OUT)/deps/*.d)
