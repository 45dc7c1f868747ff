BINDIR ?= $(PREFIX)/bin
INCLUDEDIR ?= $(PREFIX)/include
LIBDIR ?= $(PREFIX)/lib

.PHONY: install bundle
install: all
	install -D -m 755 $(BUILD)/abbench "$(DESTDIR)$(BINDIR)/abbench"
	install -D -m 644 kernels/grind/grind.h "$(DESTDIR)$(INCLUDEDIR)/grind.h"
	install -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $(BUILD)/libgrind.a $(BUILD)/$(GRIND_SONAME)
	ln -sf $(GRIND_SONAME) "$(DESTDIR)$(LIBDIR)/libgrind.so"
	install -d "$(DESTDIR)$(LIBDIR)/pkgconfig"
	$(call grind_pc,$(PREFIX),$(INCLUDEDIR),$(LIBDIR)) > "$(DESTDIR)$(LIBDIR)/pkgconfig/grind.pc"

bundle: all test-programs $(BUILD)/grind-bench
	@scripts/bundle $(BUILD)/abbench-bundle.tar.gz LICENSE tests/bench/suite-demo tests/bench/sanitize \
	    $(addprefix $(BUILD)/,abbench \
	    abbench-tests test-data fake-nvml grind-bench grind-sampler \
	    libgrind.a libgrind.so $(GRIND_SONAME) include grind.pc) deploy $$(command -v bwrap)
