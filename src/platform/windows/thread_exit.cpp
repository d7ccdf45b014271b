// When a thread ends, MinGW frees the storage of its thread_local objects first and runs their destructors afterwards,
// on memory that may be in use again. This takes the place of the function that registers them, so none runs.
// Nothing is lost: they are scratch buffers, and our threads last as long as the command.
extern "C" int __cxa_thread_atexit(void (* /*destructor*/)(void*), void* /*object*/, void* /*module*/) { return 0; }
