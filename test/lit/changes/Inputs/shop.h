#define UNIT 10
struct item {
  int id;
  int grams;
};
extern int limit;
int price(int count);
int tax(int kind);
int weight(const struct item *item);
int first_letter(const char *path);
