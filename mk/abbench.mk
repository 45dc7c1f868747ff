PACKAGES := libsqlite3-dev libjansson-dev
LIBS := -lsqlite3 -ljansson $(CUDA_RUNTIME) $(SYSTEM_LIBS)

# Everything but the command line, which the tests link too.
APP_OBJECTS := $(call objects,$(wildcard core/*.c sys/*.c store/*.c runner/*.c) \
    $(BUILD)/generated/migrations.c $(BUILD)/generated/version.c)
CLI_OBJECTS := $(call objects,$(wildcard cli/*.c))

.PHONY: packages
packages: compiler-packages
	@scripts/install-packages $(PACKAGES)
$(APP_OBJECTS) $(CLI_OBJECTS): | packages

$(BUILD)/generated/migrations.c: $(sort $(wildcard schema/*.sql)) scripts/generate-source
	@mkdir -p $(@D)
	@scripts/generate-source migrations $(filter %.sql,$^) > $@

$(BUILD)/generated/version.c: FORCE
	@mkdir -p $(@D)
	@scripts/generate-source version > $@.new
	@$(replace_if_changed)

$(BUILD)/abbench: $(CLI_OBJECTS) $(APP_OBJECTS) $(GRIND_OBJECTS)
	$(call say,LD) $(CC) $(PROGRAM_LDFLAGS) $^ $(LIBS) -o $@
