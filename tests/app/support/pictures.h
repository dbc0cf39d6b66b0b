// Reference pictures, which catch a shader that is wrong everywhere.
#ifndef TEST_PICTURES_H
#define TEST_PICTURES_H

#include "support/test.h"

// Holds a shot to tests/pictures/NAME.png, and the baseline's shot to the fast paths'. With VAST_NEW_PICTURES set, it
// first writes that picture. Look at it before you commit it.
void assert_looks_like(const char *name, const char *target);

#endif
