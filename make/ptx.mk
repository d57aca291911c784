# The tests keep the PTX of our CUDA sources, so that they need no CUDA. `make ptx` writes it again,
# and needs nvcc.

PTX_FOLDER ?= test/asm/ptx/Inputs/compiled
PTX_FLAGS ?= -O3 -lineinfo
NVCC ?= nvcc

# Compiles the source $(1) with the flags $(2) to the name $(3). The paths of our own files become
# relative to the top of the tree, and those of CUDA's headers to its installation. Most of the DWARF
# is cut, for its size.
define compile_ptx
$(NVCC) -ptx -arch=sm_80 -std=c++17 $(2) $(1) -o $(PTX_FOLDER)/$(3).tmp
sed -e '/\.file/s|"$(CURDIR)/|"|' -e '/\.file/s|".*/include/|"cuda/include/|' -e '/^$$/d' \
    -e '/^[[:space:]]*\.section/,/^[[:space:]]*}/{/^\.b8/d;}' \
    $(PTX_FOLDER)/$(3).tmp > $(PTX_FOLDER)/$(3).ptx
rm $(PTX_FOLDER)/$(3).tmp

endef

# This one keeps its DWARF, which records the folder that it was compiled in.
define compile_with_dwarf
cp test/asm/ptx/Inputs/variables.cu /tmp/simt-variables.cu
cd /tmp && $(NVCC) -ptx -arch=sm_80 -G simt-variables.cu
sed -e '/\.file/s|"/tmp/simt-|"test/asm/ptx/Inputs/|' -e '/\.file/s|".*/include/|"cuda/include/|' \
    -e '/^$$/d' /tmp/simt-variables.ptx > $(PTX_FOLDER)/variables.ptx
rm /tmp/simt-variables.cu /tmp/simt-variables.ptx
endef

.PHONY: ptx
ptx:
	$(foreach source,$(wildcard examples/cuda/*.cu test/asm/ptx/Inputs/cuda/*.cu), \
	    $(call compile_ptx,$(source),$(PTX_FLAGS),$(basename $(notdir $(source)))))
	$(call compile_ptx,test/asm/ptx/Inputs/cuda/language.cu,-G,language-debug)
	$(call compile_ptx,test/analysis/checker/Inputs/findings.cu,$(PTX_FLAGS),findings)
	$(call compile_ptx,test/analysis/checker/Inputs/findings.cu,-G,findings-debug)
	$(compile_with_dwarf)
