#include "account.h"
#include <stdexcept>

Account::Account(Plan plan) : own(plan) {}

void Account::deposit(int amount) {
  cents += amount % 100;
}

void Account::withdraw(int amount) {
  cents -= amount % 100;
}

int Account::balance() const { return cents; }

Plan Account::plan() const { return own; }
