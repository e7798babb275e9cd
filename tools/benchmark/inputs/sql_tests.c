// Runs as many tests as it is told. Each is a random statement for SQLite.

#include <covpath.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

// In a template, E stands for an expression, Q for a query, and T for a table.
static const char *const statements[] = {
    "Q",
    "Q",
    "Q",
    "Q union Q",
    "Q except Q",
    "Q order by 1 desc limit 2",
    "with w(x) as (Q) select x, count(*) from w group by 1",
    "select E, sum(b) over (order by a) from T",
    "explain query plan Q",
    "insert or replace into T select E, E, E from T limit 1",
    "update or ignore T set b = E where E",
    "delete from T where E",
    "create index i on T(b, c) where E",
    "create view v as Q",
    NULL};
static const char *const queries[] = {
    "select E from T",
    "select E from T where E",
    "select distinct E from T",
    "select max(E) from T group by E having E",
    "select avg(E) from T where E",
    "select E from T left join (select b as k from T) on E",
    NULL};
static const char *const expressions[] = {"E + E",
                                          "E * E",
                                          "E / E",
                                          "E || E",
                                          "E < E",
                                          "E = E",
                                          "E and E",
                                          "E or E",
                                          "not E",
                                          "E is null",
                                          "E like E",
                                          "E glob E",
                                          "E between E and E",
                                          "E in (E, E)",
                                          "E in (Q)",
                                          "exists (Q)",
                                          "case when E then E else E end",
                                          "cast(E as text)",
                                          "cast(E as real)",
                                          "coalesce(E, E)",
                                          "substr(E, E)",
                                          "round(E, E)",
                                          "replace(E, E, E)",
                                          "printf('%5.2s', E)",
                                          "date(E)",
                                          "hex(E)",
                                          "trim(E)",
                                          "json_array(E, E)",
                                          "E collate nocase",
                                          NULL};
static const char *const leaves[] = {"a",
                                     "b",
                                     "c",
                                     "a",
                                     "b",
                                     "c",
                                     "0",
                                     "1",
                                     "2",
                                     "-7.5",
                                     "null",
                                     "'x%'",
                                     "x'6162'",
                                     "'2001-02-03'",
                                     "9223372036854775807",
                                     NULL};
static const char *const tables[] = {"plain", "keyed", "indexed_", NULL};

static void expand(sqlite3_str *text, const char *const *choices, int depth) {
  int count = 0;
  while (choices[count])
    ++count;
  for (const char *at = choices[rand() % count]; *at; ++at) {
    if (*at == 'E') {
      sqlite3_str_appendall(text, "(");
      expand(text, rand() % 4 < depth ? leaves : expressions, depth + 1);
      sqlite3_str_appendall(text, ")");
    } else if (*at == 'Q' || *at == 'T') {
      expand(text, *at == 'Q' ? queries : tables, depth + 1);
    } else {
      sqlite3_str_appendchar(text, 1, *at);
    }
  }
}

int main(int count, char **arguments) {
  sqlite3 *database;
  if (count != 2 || sqlite3_open(":memory:", &database) ||
      sqlite3_exec(
          database,
          "create table plain(a, b, c);"
          "create table keyed(a primary key, b, c) without rowid;"
          "create table indexed_(a integer, b text, c real);"
          "create index by_b on indexed_(b, a);"
          "insert into plain values (1, 'x', 2.5), (2, null, 0), (3, 'xy', 1);"
          "insert into keyed select * from plain;"
          "insert into indexed_ select * from plain",
          NULL, NULL, NULL))
    return 1;
  for (int test = 0; test < atoi(arguments[1]); ++test) {
    char name[32];
    snprintf(name, sizeof name, "sql %d", test);
    sqlite3_str *text = sqlite3_str_new(database);
    expand(text, statements, 0);
    char *statement = sqlite3_str_finish(text);
    sqlite3_exec(database, "begin", NULL, NULL, NULL);
    covpath_begin_test(name);
    sqlite3_exec(database, statement, NULL, NULL, NULL);
    covpath_end_test();
    sqlite3_exec(database, "rollback", NULL, NULL, NULL);
    sqlite3_free(statement);
  }
  return 0;
}
