int isalpha(int c);
int isdigit(int c);
int toupper(int c);
