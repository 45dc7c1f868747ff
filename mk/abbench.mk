PACKAGES := libsqlite3-dev libjansson-dev libgit2-dev libyaml-dev libpcre2-dev libssl-dev \
    bubblewrap
LIBS := -lsqlite3 -ljansson -lgit2 -lyaml -lpcre2-8 -lcrypto $(CUDA_RUNTIME) $(SYSTEM_LIBS)

# Everything but the command line, which the tests link too.
APP_OBJECTS := $(call objects,$(wildcard core/*.c sys/*.c store/*.c runner/*.c) \
    $(BUILD)/generated/migrations.c $(BUILD)/generated/version.c)
CLI_OBJECTS := $(call objects,$(wildcard cli/*.c))
# These use no library, so that a suite can build the sampler on a bare GPU host.
SAMPLER_OBJECTS := $(call objects,cli/sampler/main.c runner/backend.c runner/grind_sample.c \
    sys/interrupt.c $(addprefix core/,error.c memory.c parse.c text.c))

.PHONY: packages
packages: compiler-packages
	@scripts/install-packages $(PACKAGES)
$(filter-out $(SAMPLER_OBJECTS),$(APP_OBJECTS) $(CLI_OBJECTS)): | packages

$(BUILD)/generated/migrations.c: $(sort $(wildcard schema/*.sql)) scripts/generate-source
	@mkdir -p $(@D)
	@scripts/generate-source migrations $(filter %.sql,$^) > $@

$(BUILD)/generated/version.c: FORCE
	@mkdir -p $(@D)
	@scripts/generate-source version > $@.new
	@$(replace_if_changed)

$(BUILD)/abbench: $(CLI_OBJECTS) $(APP_OBJECTS) $(GRIND_OBJECTS)
	$(call say,LD) $(CC) $(PROGRAM_LDFLAGS) $^ $(LIBS) -o $@

$(BUILD)/grind-sampler: $(SAMPLER_OBJECTS) $(GRIND_OBJECTS)
	$(call say,LD) $(CC) $(ALL_LDFLAGS) $^ $(CUDA_RUNTIME) $(SYSTEM_LIBS) -o $@
