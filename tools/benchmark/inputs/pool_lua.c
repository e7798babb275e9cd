/* Matches a Lua pattern. The input's lines are a pattern, a subject and a
 * replacement. */

#include "lauxlib.h"
#include "lualib.h"

#include <stdio.h>
#include <string.h>

static void call(lua_State *lua, const char *name, const char **lines,
                 int count) {
  lua_settop(lua, 1);
  lua_getfield(lua, 1, name);
  for (int i = 0; i < count; ++i) {
    const char *line = lines[i < 2 ? 1 - i : i];
    lua_pushlstring(lua, line, strcspn(line, "\n"));
  }
  lua_pcall(lua, count, LUA_MULTRET, 0);
  for (int i = 2; i <= lua_gettop(lua); ++i)
    printf("%s|", lua_isnil(lua, i) ? "nil" : lua_tostring(lua, i));
  puts("");
}

void handle(const char *input, size_t size) {
  const char *lines[3] = {input};
  for (int i = 1; i < 3; ++i) {
    const char *end = strchr(lines[i - 1], '\n');
    lines[i] = end ? end + 1 : input + size;
  }
  lua_State *lua = luaL_newstate();
  luaL_requiref(lua, "string", luaopen_string, 0);
  call(lua, "find", lines, 2);
  call(lua, "gsub", lines, 3);
}
