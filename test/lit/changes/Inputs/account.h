enum class Plan { Basic, Gold };

class Account {
public:
  explicit Account(Plan plan);
  void deposit(int amount);
  void withdraw(int amount);
  int balance() const;
  Plan plan() const;
  int visits = 0;

private:
  Plan own;
  int cents = 0;
};
