/* Before glibc 2.34 the runtime needs libpthread and libdl. Their archives define some functions
   that the runtime wraps, and would win against its weak definitions. The assignments choose the
   runtime's, whatever the order of the libraries. */
INPUT(-lpthread -ldl)
dlclose = __mcount_own_dlclose;
pthread_create = __mcount_own_pthread_create;
pthread_sigmask = __mcount_own_pthread_sigmask;
sigaction = __mcount_own_sigaction;
