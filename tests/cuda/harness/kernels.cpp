// Every .cu file of the module, as plain C++. The build writes the list.

#include <kernel_files.inc>
