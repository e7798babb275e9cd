enum reply { OK, TIMEOUT, RESET };

// Goes through a server's replies. Returns how many requests it took, or -1 if it gave up.
int fetch(const enum reply *replies, int count);
