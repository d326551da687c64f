/* GNU ld script
   -lmcount gives each module a copy of the hook's hit path, and links the runtime.
   To preload the runtime or dlopen it, use libmcount.so.1. */
INPUT(libmcount-stub.o libmcount.so.1)
