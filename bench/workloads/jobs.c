/* Two threads that each run a series of Lua scripts, with a label and a span for each. The
 * argument, if any, is how many each thread runs. */
#include <lauxlib.h>
#include <lualib.h>
#include <mcount.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static const struct job {
    const char *name, *script;
} jobs[] = {
    {"count words",
     "local words = {} for i = 1, 200000 do words[i] = ('%x'):format(i * 7919 % 50021) end "
     "table.sort(words)"},
    {"build trees", "local function tree(n) return n > 0 and {tree(n - 1), tree(n - 1)} or {} end "
                    "for i = 1, 40 do tree(14) end"},
    {"rewrite text", "local text = ('the quick brown fox '):rep(1000) "
                     "for i = 1, 250 do text:gsub('%a+', string.upper) end"},
};

static int job_count = 5;

static void run_job(const struct job *job)
{
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    MCOUNT_SPAN_BEGIN(job->name, NULL);
    MCOUNT_LABEL(job->name);
    if (luaL_loadstring(lua, job->script) != LUA_OK)
        abort();
    lua_call(lua, 0, 0);
    lua_close(lua);
    MCOUNT_SPAN_END();
    MCOUNT_MARK("done", job->name);
}

static void *worker(void *name)
{
    int first = ((const char *)name)[sizeof "worker"] - 'A';
    MCOUNT_THREAD_NAME(name);
    for (int i = first; i < first + job_count; i++) {
        usleep(20000);
        run_job(&jobs[i % 3]);
    }
    return NULL;
}

int main(int count, char **arguments)
{
    pthread_t threads[2];
    if (count > 1)
        job_count = (int)strtol(arguments[1], NULL, 10);
    return pthread_create(&threads[0], NULL, worker, "worker A") ||
           pthread_create(&threads[1], NULL, worker, "worker B") ||
           pthread_join(threads[0], NULL) || pthread_join(threads[1], NULL);
}
