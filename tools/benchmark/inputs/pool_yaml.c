/* Prints the tokens that libyaml finds. */

#include "yaml.h"

void handle(const char *input, size_t size) {
  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  yaml_parser_set_input_string(&parser, (const unsigned char *)input, size);
  yaml_token_t token;
  while (yaml_parser_scan(&parser, &token) &&
         token.type != YAML_STREAM_END_TOKEN && token.type != YAML_NO_TOKEN) {
    printf("%d %zu-%zu ", token.type, token.start_mark.index,
           token.end_mark.index);
    if (token.type == YAML_SCALAR_TOKEN)
      fwrite(token.data.scalar.value, 1, token.data.scalar.length, stdout);
    puts("");
  }
  if (parser.error != YAML_NO_ERROR)
    printf("%s at %zu\n", parser.problem, parser.problem_mark.index);
}
