#pragma once

// All that a file needs to describe and annotate types and to name their schemas. It links nothing.

#include <strictly/detail/core/toolchain.hpp>

#include <strictly/annotate.hpp>
#include <strictly/schema_of.hpp>
