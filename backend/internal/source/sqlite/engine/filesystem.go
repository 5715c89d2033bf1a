package engine

import (
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"sqlqueryagent/backend/internal/base/sqlitefile"
)

// SQLite reaches files only through this wrapper of the system's own layer (its
// VFS). The wrapper opens every named file for reading alone, deletes none, and
// caps the nameless temporary files.

const readingVFSName = "read"

// privateIndexParameter, in a database's URI, keeps the index of its log in memory.
const privateIndexParameter = "private_index"

type (
	openFunc  = func(tls *libc.TLS, vfs, name, file uintptr, flags int32, outFlags uintptr) int32
	writeFunc = func(tls *libc.TLS, file, data uintptr, size int32, offset int64) int32
	closeFunc = func(tls *libc.TLS, file uintptr) int32
)

// These are package-level variables because SQLite holds pointers to them for the life of the process.
var (
	systemVFS           uintptr
	readingVFS          lib.Tsqlite3_vfs
	privateIndexMethods lib.Tsqlite3_io_methods
	spillMethods        lib.Tsqlite3_io_methods
)

// spill accounts for the temporary files that are open.
var spill struct {
	system lib.Tsqlite3_io_methods
	sizes  map[uintptr]int64
	free   int64
}

func registerFileSystem(tls *libc.TLS, maxSpill int64) int32 {
	spill.sizes, spill.free = map[uintptr]int64{}, maxSpill
	var name uintptr
	if vfs := sqlitefile.VFS(); vfs != "" {
		var pop func()
		name, pop = pushString(tls, vfs)
		defer pop()
	}
	if systemVFS = lib.Xsqlite3_vfs_find(tls, name); systemVFS == 0 {
		return lib.SQLITE_ERROR
	}
	readingVFS = *at[lib.Tsqlite3_vfs](systemVFS)
	readingVFS.FzName = allocateString(tls, readingVFSName)
	readingVFS.FxOpen = callback(openFile)
	readingVFS.FxDelete = callback(refuseDelete)
	const asDefault = 1
	return lib.Xsqlite3_vfs_register(tls, addressOf(&readingVFS), asDefault)
}

func openFile(tls *libc.TLS, _, name, file uintptr, flags int32, outFlags uintptr) int32 {
	if name != 0 {
		const writing = lib.SQLITE_OPEN_READWRITE | lib.SQLITE_OPEN_CREATE |
			lib.SQLITE_OPEN_EXCLUSIVE | lib.SQLITE_OPEN_DELETEONCLOSE
		flags = flags&^writing | lib.SQLITE_OPEN_READONLY
	}
	code := callable[openFunc](at[lib.Tsqlite3_vfs](systemVFS).FxOpen)(tls, systemVFS, name, file, flags, outFlags)
	if code != lib.SQLITE_OK {
		return code
	}
	methods := &at[lib.Tsqlite3_file](file).FpMethods
	system := *at[lib.Tsqlite3_io_methods](*methods)
	switch {
	case name == 0:
		spill.system, spillMethods = system, system
		// Version 1 has no memory mapping, which would get round the caps on both memory and temporary space.
		spillMethods.FiVersion = 1
		spillMethods.FxWrite = callback(writeSpill)
		spillMethods.FxClose = callback(closeSpill)
		*methods = addressOf(&spillMethods)
	case flags&lib.SQLITE_OPEN_MAIN_DB != 0 && wantsPrivateIndex(tls, name):
		privateIndexMethods = system
		privateIndexMethods.FxShmMap = callback(mapNoIndex)
		privateIndexMethods.FxShmLock = callback(lockNoIndex)
		*methods = addressOf(&privateIndexMethods)
	}
	return lib.SQLITE_OK
}

func refuseDelete(*libc.TLS, uintptr, uintptr, int32) int32 { return lib.SQLITE_IOERR_DELETE }

func wantsPrivateIndex(tls *libc.TLS, name uintptr) bool {
	parameter, pop := pushString(tls, privateIndexParameter)
	defer pop()
	return lib.Xsqlite3_uri_boolean(tls, name, parameter, 0) != 0
}

// mapNoIndex reports that the log's index is read-only and that no writer maintains
// it. SQLite then builds its own index from the log, in memory.
func mapNoIndex(_ *libc.TLS, _ uintptr, _, _, _ int32, region uintptr) int32 {
	*at[uintptr](region) = 0
	return lib.SQLITE_READONLY_CANTINIT
}

func lockNoIndex(*libc.TLS, uintptr, int32, int32, int32) int32 { return lib.SQLITE_OK }

func writeSpill(tls *libc.TLS, file, data uintptr, size int32, offset int64) int32 {
	if growth := offset + int64(size) - spill.sizes[file]; growth > 0 {
		if growth > spill.free {
			running.spillFull = true
			return lib.SQLITE_FULL
		}
		spill.free -= growth
		spill.sizes[file] += growth
	}
	return callable[writeFunc](spill.system.FxWrite)(tls, file, data, size, offset)
}

func closeSpill(tls *libc.TLS, file uintptr) int32 {
	spill.free += spill.sizes[file]
	delete(spill.sizes, file)
	return callable[closeFunc](spill.system.FxClose)(tls, file)
}
