/* A Lua interpreter whose profile shows the scripts' own functions, between the native ones.
 *
 *   cc -O2 lua_labels.c $(pkg-config --cflags --libs lua5.4) -lmcount -o lua_labels
 *   mcount run --alloc -- ./lua_labels orders.lua && mcount report --tree
 */
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <mcount.h>
#include <stdio.h>

enum { MOST_DEPTH = 1000 };

/* The functions that have a label now. An error or a yield leaves several at once, and Lua reports
 * none of them: they are popped when the pcall or resume around them returns. */
static const void *running[MOST_DEPTH];
static int depth;

static void enter(lua_State *lua, lua_Debug *call, const void *function)
{
    char name[100];
    if (depth == MOST_DEPTH)
        return;
    lua_getinfo(lua, "Sn", call);
    if (*call->what == 'C')
        snprintf(name, sizeof name, "%s (C)", call->name ? call->name : "?");
    else if (*call->what == 'm')
        snprintf(name, sizeof name, "%s", call->short_src);
    else
        snprintf(name, sizeof name, "%s (%s:%d)", call->name ? call->name : "?", call->short_src,
                 call->linedefined);
    MCOUNT_LABEL_PUSH(name);
    running[depth++] = function;
}

static void leave(const void *function)
{
    int place = depth - 1;
    while (place >= 0 && running[place] != function)
        place--;
    for (; place >= 0 && depth > place; depth--)
        MCOUNT_LABEL_POP();
}

static void follow(lua_State *lua, lua_Debug *call)
{
    lua_getinfo(lua, "f", call);
    const void *function = lua_topointer(lua, -1);
    lua_pop(lua, 1);
    if (call->event == LUA_HOOKRET)
        leave(function);
    else if (call->event == LUA_HOOKTAILCALL && depth > 0)
        leave(running[depth - 1]);
    if (call->event != LUA_HOOKRET)
        enter(lua, call, function);
}

int main(int count, char **words)
{
    lua_State *lua = count == 2 ? luaL_newstate() : NULL;
    if (!lua) {
        fprintf(stderr, "usage: %s SCRIPT\n", words[0]);
        return 2;
    }
    luaL_openlibs(lua);
    lua_sethook(lua, follow, LUA_MASKCALL | LUA_MASKRET, 0);
    int failed = luaL_dofile(lua, words[1]);
    if (failed)
        fprintf(stderr, "%s\n", lua_tostring(lua, -1));
    leave(running[0]);

    MCOUNT_BUCKET_ENTER("closing");
    lua_close(lua);
    MCOUNT_BUCKET_LEAVE();
    return failed;
}
