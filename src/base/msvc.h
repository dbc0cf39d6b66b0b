// The build puts this before every file that MSVC compiles. Before Visual Studio 2022 it fuses multiplies and adds by
// default, and /fp:strict, the one flag that stops that, also forbids arithmetic in a static initialiser.
#pragma fp_contract(off)
