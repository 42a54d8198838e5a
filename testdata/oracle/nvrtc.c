// Compiles a CUDA file to machine code with NVRTC, and prints what it says.
//
//   nvrtc -arch=sm_107a FILE
#include <stdio.h>
#include <stdlib.h>

// The runtime package has no header.
typedef struct Program *Program;
int nvrtcCreateProgram(Program *, const char *, const char *, int, const char **, const char **);
int nvrtcCompileProgram(Program, int, char **);
int nvrtcGetProgramLogSize(Program, size_t *);
int nvrtcGetProgramLog(Program, char *);

int main(int argc, char **argv) {
	FILE *file = fopen(argv[argc - 1], "r");
	char *source = NULL;
	size_t size = 0;
	Program program;
	if (!file || getdelim(&source, &size, 0, file) < 0 || nvrtcCreateProgram(&program, source, "k.cu", 0, NULL, NULL)) {
		perror(argv[argc - 1]);
		return 2;
	}
	int failed = nvrtcCompileProgram(program, argc - 2, argv + 1);
	nvrtcGetProgramLogSize(program, &size);
	char *log = malloc(size);
	nvrtcGetProgramLog(program, log);
	fputs(log, stdout);
	return failed != 0;
}
