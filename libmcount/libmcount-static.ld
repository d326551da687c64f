/* GNU ld script
   -lmcount in a static link. The assignment takes the runtime out of its archive even if no name is
   still undefined. That is so after -lc, which would silently supply the C library's profiler. */
__mcount_wanted = __mcount_active_v1;
INPUT(libmcount-objects.a)
