// Mono with the static C library linked in, as a player for iOS has it.

extern "C" int mono_main(int count, char** arguments);  // NOLINT(readability-identifier-naming)

int main(int count, char** arguments) { return mono_main(count, arguments); }
