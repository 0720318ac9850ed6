package imports

import "github.com/routec/routec/compiler/internal/footprint"

// Recording returns a new Resolver for the same project, which knows nothing yet and logs what it asks of the
// file system. On any other Resolver the methods in this file do nothing.
func (r *Resolver) Recording(stamps *footprint.Stamps) *Resolver {
	disk := footprint.NewDisk(r.files, stamps, func(dir string) string { return digestIn(r.files, dir, stamps) })
	return newResolver(&knowledge{files: r.files, project: r.project, disk: disk}, disk.Recording(nil))
}

// Apart returns a Resolver that shares all that r knows, and has an empty log of its own.
func (r *Resolver) Apart() *Resolver {
	if r.disk == nil {
		return r
	}
	log := &footprint.Log{}
	return &Resolver{knowledge: r.knowledge, fsys: r.disk.Recording(log), log: log, packagesLog: r.packagesLog}
}

// Log holds all that was asked through this Resolver since Apart made it.
func (r *Resolver) Log() *footprint.Log {
	return r.log
}

// Use logs that the work goes on with a result that was made earlier, by reading what is in log.
func (r *Resolver) Use(log *footprint.Log) {
	r.log.Use(log)
	if r.inPackage {
		r.packagesLog.Use(log)
	}
}

// Holds reports whether the files would still give the answers in a log.
func (r *Resolver) Holds(log *footprint.Log) bool {
	return r.disk != nil && log != nil && r.disk.Holds(log)
}

// LoggingPackages returns a Resolver that also puts in log, which may be nil, what it and those made from it
// learn of the modules of npm packages. That covers work which keeps such modules in something other than
// a Memo, as a JavaScript engine does.
func (r *Resolver) LoggingPackages(log *footprint.Log) *Resolver {
	view := *r
	view.packagesLog = log
	return &view
}

// about returns the Resolver through which to ask about a package or one of its modules. p may be nil.
func (r *Resolver) about(p *Package) *Resolver {
	if p == nil || r.packagesLog == nil {
		return r
	}
	view := *r
	view.inPackage = true
	return &view
}
