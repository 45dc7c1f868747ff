GRIND_VERSION := $(shell sed -n 's/^.define GRIND_VERSION "\(.*\)"/\1/p' kernels/grind/grind.h)
GRIND_SONAME := libgrind.so.1

GRIND_SOURCES := $(call for_this_build,$(wildcard \
    $(foreach folder,grind cpu cuda,kernels/$(folder)/*.c kernels/$(folder)/*.cu)))
ifneq ($(shell uname -m),x86_64)
GRIND_SOURCES := $(filter-out %_avx2.c %_avx512.c,$(GRIND_SOURCES))
endif
GRIND_OBJECTS := $(call objects,$(GRIND_SOURCES))

# Only these files may use the wider instructions; scan.c checks the processor before calling them.
$(BUILD)/obj/%_avx2.c.o: FILE_FLAGS := -mavx2
$(BUILD)/obj/%_avx512.c.o: FILE_FLAGS := -mavx512f

.PHONY: libgrind
libgrind: $(BUILD)/libgrind.a $(BUILD)/libgrind.so $(BUILD)/grind.pc

$(BUILD)/$(GRIND_SONAME): $(GRIND_OBJECTS) kernels/grind/libgrind.map
	$(call say,LD) $(CC) -shared -Wl,-soname,$(GRIND_SONAME) \
	    -Wl,--version-script,kernels/grind/libgrind.map $(ALL_LDFLAGS) \
	    $(GRIND_OBJECTS) $(CUDA_RUNTIME) $(SYSTEM_LIBS) -o $@

$(BUILD)/libgrind.so: $(BUILD)/$(GRIND_SONAME)
	@ln -sf $(GRIND_SONAME) $@

# One object with only the interface left global, so that neither our names nor our copy of the CUDA
# runtime can clash with a program's own.
$(BUILD)/libgrind.a: $(GRIND_OBJECTS) kernels/grind/libgrind.map
	@$(LD) -r --force-group-allocation $(GRIND_OBJECTS) $(CUDA_RUNTIME) -o $(BUILD)/obj/libgrind.o
	@$(OBJCOPY) $$(sed -n 's/^ *\(grind_.*\);/-G \1/p' kernels/grind/libgrind.map) \
	    $(BUILD)/obj/libgrind.o
	$(call say,AR) rm -f $@ && $(AR) rcs $@ $(BUILD)/obj/libgrind.o

# $(1): prefix, $(2): include folder, $(3): library folder
grind_pc = sed -e 's|@PREFIX@|$(1)|; s|@INCLUDEDIR@|$(2)|; s|@LIBDIR@|$(3)|' \
    -e 's|@VERSION@|$(GRIND_VERSION)|' kernels/grind/grind.pc.in

# For linking against the build folder without installing.
$(BUILD)/grind.pc: kernels/grind/grind.pc.in kernels/grind/grind.h $(BUILD)/settings
	@install -D -m 644 kernels/grind/grind.h $(BUILD)/include/grind.h
	@$(call grind_pc,$${pcfiledir},$${prefix}/include,$${prefix}) > $@
