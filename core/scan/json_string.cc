#include "core/scan/byte_block.h"
