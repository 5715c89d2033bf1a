package engine

import (
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// SQLite, translated from C, holds its pointers as integers. They point outside
// Go's heap, so nothing moves or frees what they point to.

// at views C memory as a T.
func at[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }

// view returns count values of C memory without copying them.
func view[T any](address uintptr, count int) []T {
	if address == 0 {
		return nil
	}
	return unsafe.Slice(at[T](address), count)
}

// callback returns a top-level function as a C function pointer. It must not be given a closure, which Go may free.
func callback[F any](function F) uintptr { return *(*uintptr)(unsafe.Pointer(&function)) }

// callable is the reverse of callback.
func callable[F any](pointer uintptr) F { return *(*F)(unsafe.Pointer(&pointer)) }

// pushString puts s on the C stack, where it stays until pop is called. Pops come in reverse order.
func pushString(tls *libc.TLS, s string) (address uintptr, pop func()) {
	size := len(s) + 1
	address = tls.Alloc(size)
	text := view[byte](address, size)
	text[copy(text, s)] = 0
	return address, func() { tls.Free(size) }
}

// addressOf returns a package-level variable as a C pointer. Only such variables are sure not to move.
func addressOf[T any](variable *T) uintptr { return uintptr(unsafe.Pointer(variable)) }

const pointerSize = int(unsafe.Sizeof(uintptr(0)))

// allocate returns a zeroed T in SQLite's heap, or 0 if memory ran out.
func allocate[T any](tls *libc.TLS) uintptr {
	var zero T
	address := lib.Xsqlite3_malloc(tls, int32(unsafe.Sizeof(zero)))
	if address != 0 {
		*at[T](address) = zero
	}
	return address
}

// allocateString copies s into SQLite's heap, for SQLite to free. It returns 0 if memory ran out.
func allocateString(tls *libc.TLS, s string) uintptr {
	address := lib.Xsqlite3_malloc(tls, int32(len(s)+1))
	copy(view[byte](address, len(s)+1), s+"\x00")
	return address
}
