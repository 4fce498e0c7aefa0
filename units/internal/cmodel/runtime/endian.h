#pragma once

#define LITTLE_ENDIAN 1234
#define BIG_ENDIAN 4321
#define BYTE_ORDER LITTLE_ENDIAN
#define __LITTLE_ENDIAN LITTLE_ENDIAN
#define __BIG_ENDIAN BIG_ENDIAN
#define __BYTE_ORDER BYTE_ORDER

#define htobe32 __builtin_bswap32
#define be32toh __builtin_bswap32
#define htobe64 __builtin_bswap64
#define be64toh __builtin_bswap64
#define htole32(x) ((__UINT32_TYPE__)(x))
#define le32toh htole32
#define htole64(x) ((__UINT64_TYPE__)(x))
#define le64toh htole64
