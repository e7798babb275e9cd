int delete_file(int really);
int change_mode(int really);
int open_connection(int really);
int end_process(int really);
int start_shell(int really);
int harmless(int n);
