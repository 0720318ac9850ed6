package footprint

import "io/fs"

// Recording gives the file system in a form that notes each question in a log.
func (d *Disk) Recording(l *Log) fs.FS {
	return recording{d, l}
}

// A recording notes the very answer that it gives, so a file that changes under a build cannot pass for unchanged.
type recording struct {
	disk *Disk
	log  *Log
}

// generatedFS is convention.GeneratedFS. A stage must learn the same through a recording as without one.
type generatedFS interface {
	IsGenerated(name string) bool
}

var (
	_ fs.ReadLinkFS = recording{}
	_ generatedFS   = recording{}
)

func (r recording) IsGenerated(name string) bool {
	return r.disk.Ask(r.log, generated, name) == "true"
}

func (r recording) Lstat(name string) (fs.FileInfo, error) {
	info, err := fs.Lstat(r.disk.fsys, name)
	r.log.add(Fact{lstat, name, describeInfo(info, err)})
	return info, err
}

func (r recording) Stat(name string) (fs.FileInfo, error) {
	info, err := fs.Stat(r.disk.fsys, name)
	r.log.add(Fact{stat, name, describeInfo(info, err)})
	return info, err
}

func (r recording) ReadLink(name string) (string, error) {
	target, err := fs.ReadLink(r.disk.fsys, name)
	r.log.add(Fact{readLink, name, describeLink(target, err)})
	return target, err
}

func (r recording) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(r.disk.fsys, name)
	r.log.add(Fact{list, name, describeList(entries, err)})
	return entries, err
}

func (r recording) ReadFile(name string) ([]byte, error) {
	data, err := fs.ReadFile(r.disk.fsys, name)
	r.log.add(Fact{content, name, describeContent(data, err)})
	return data, err
}

// Open notes all that the caller could go on to learn.
func (r recording) Open(name string) (fs.File, error) {
	for _, method := range []Method{stat, list, content} {
		r.disk.Ask(r.log, method, name)
	}
	return r.disk.fsys.Open(name)
}
