package gazelle_ext

import (
	"path"
	"slices"
	"strings"

	"github.com/bazel-contrib/bazel-gazelle/v2/label"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
)

// addImports makes t depend on all that m imports, and on the files that say how.
func (p *survey) addImports(t *target, m *module) {
	if m.problems.HasErrors() {
		t.retain(followedAttributes...)
	}
	t.labels = append(t.labels, m.overrides...)
	if canImport(m.file) {
		t.deps = append(t.deps, p.settingsOf(path.Dir(m.file))...)
	}
	for _, npm := range m.packages {
		p.addLink(t, npm)
	}
	for _, manifest := range m.manifests {
		t.deps = append(t.deps, p.settingsOf(path.Dir(manifest))...)
	}
	for _, e := range m.edges {
		if owner := p.owner(t, e); owner != nil {
			t.deps = append(t.deps, owner)
		}
		if e.to.isForeign() {
			t.deps = append(t.deps, p.settingsOf(path.Dir(e.file))...)
		}
	}
}

// owner returns the target that gives an importer in from the file it imports.
func (p *survey) owner(from *target, e edge) *target {
	m := e.to
	switch {
	case len(m.owners) == 0 && !p.repo.lists(m.file):
		from.report(diag.Errorf(codeNoTarget, *e.at, "%s has no target, because Gazelle is told to leave it out", m.file).
			WithHint("stop excluding it, list it in a hand-written %s, or add `# gazelle:resolve %s %s //its:label`", libraryKind, languageName, m.file))
		return nil
	case m.library != nil:
		return m.library
	case m.route != nil:
		return m.route.target
	}
	pkg := p.bazelPackage(p.repo.nearestPackage(path.Dir(m.file)))
	if len(m.owners) == 0 {
		return &target{pkg: pkg, name: p.routeElsewhere(m).Name()}
	}
	owner := &target{pkg: pkg, name: m.owners[0].Name()}
	if len(m.owners) > 1 {
		rival := &target{pkg: pkg, name: m.owners[1].Name()}
		from.report(diag.Errorf(imports.CodeAmbiguous, *e.at, "%s is in both %s and %s", m.file, owner.label(), rival.label()).
			WithHint("remove it from one, or choose with `# gazelle:resolve %s %s %s`", languageName, m.file, owner.label()))
	}
	return owner
}

// addPackage makes t depend on an npm package as the files of dir see it.
func (p *survey) addPackage(t *target, dir, name string) error {
	if slices.ContainsFunc(t.labels, func(l label.Label) bool { return strings.TrimPrefix(l.Name, "node_modules/") == name }) {
		return nil
	}
	seeker := &module{file: path.Join(dir, "package.json")}
	if p.override(seeker, name) {
		t.labels = append(t.labels, seeker.overrides...)
		return nil
	}
	declaredIn, err := p.declaration(seeker.file, name)
	if err == nil {
		p.addLink(t, npmPackage{declaredIn, name})
	}
	return err
}

// declaresAll reports whether a project lists packages that it only may need. A package.json above its
// lockfile does not count: that is another install, which Bazel may not make.
func (p *survey) declaresAll(project *project, names []string) bool {
	top := project.dir
	for top != "." && !p.repo.directory(top).hasLockfile() {
		top = path.Dir(top)
	}
	return !slices.ContainsFunc(names, func(name string) bool {
		dir, err := p.declaration(project.locate("package.json"), name)
		return err != nil || !within(top, dir)
	})
}

// declaration finds the directory whose package.json lists a package for a file. Each route of a project asks the same.
func (p *survey) declaration(file, name string) (string, error) {
	return p.declarations.Get(p.resolver, [2]string{file, name}, func(r *imports.Resolver) (string, error) {
		return r.Declaration(imports.Module{File: file}, name)
	})
}

// addLink adds an npm label, and the macro that defines it unless rules_js does.
func (p *survey) addLink(t *target, npm npmPackage) {
	if !canBePackage(npm.dir) {
		t.report(needsPackage(path.Join(npm.dir, "package.json")))
		return
	}
	pkg := p.bazelPackage(p.repo.directory(npm.dir))
	t.labels = append(t.labels, label.New("", packageName(npm.dir), "node_modules/"+npm.name))
	if old := pkg.rules(); !old.linksPackages && !old.taken[singleName(nodeModulesKind)] {
		if macro := pkg.single(nodeModulesKind); !slices.Contains(t.macros, macro) {
			t.macros = append(t.macros, macro)
		}
	}
}

// reportPeers says once for each directory which packages its entries lack.
func (p *survey) reportPeers(pkg *bazelPackage, r *route, missing []string) {
	_, err := p.resolver.Declaration(imports.Module{File: r.project.locate("package.json")}, missing[0])
	d := imports.Diagnose(err, diag.InFile(r.file()))
	if d.Code == imports.CodeMissingPackage {
		d.Message = "the entry generated for this route needs " + strings.Join(missing, ", ") + ", which package.json does not list"
		d.Hint = strings.Replace(d.Hint, missing[0], strings.Join(missing, " "), 1)
	}
	if !slices.ContainsFunc(pkg.problems, func(known diag.Diagnostic) bool { return known.Message == d.Message }) {
		pkg.report(d)
	}
}

var settingsFiles = []string{"jsconfig.json", "package.json", "tsconfig.json"}

// settingsOf returns the targets with the package.json and tsconfig.json that
// govern dir: normally just the nearest agent_project.
func (p *survey) settingsOf(dir string) []*target {
	targets, known := p.settings[dir]
	if known {
		return targets
	}
	d := p.repo.directory(dir)
	hasOwn := slices.ContainsFunc(settingsFiles, func(name string) bool { return contains(d.files, name) })
	hasOwn = hasOwn || contains(d.files, convention.ConfigFile)
	switch {
	case hasOwn && p.home(dir).path == dir:
		targets = []*target{p.settingsIn(p.home(dir))}
	case hasOwn: // the directory may have no BUILD file, so no agent_project
		t := &target{pkg: p.home(dir), attributes: map[string]any{}}
		p.describeSettings(t, dir)
		targets = t.deps
	case dir != ".":
		targets = p.settingsOf(path.Dir(dir))
	}
	p.settings[dir] = targets
	return targets
}

// settingsIn returns a package's agent_project.
func (p *survey) settingsIn(pkg *bazelPackage) *target {
	if pkg.singles[projectKind] == nil {
		p.describeSettings(pkg.single(projectKind), pkg.path)
	}
	return pkg.singles[projectKind]
}

// describeSettings gives t the files that govern dir. It depends on no
// agent_project but those above it, so that extends cannot form a cycle.
func (p *survey) describeSettings(t *target, dir string) {
	settings, err := p.resolver.Settings(imports.Module{File: path.Join(dir, "package.json")})
	if err != nil {
		t.report(imports.Diagnose(err, diag.InFile(dir)))
		return
	}
	inherited := false
	for _, file := range settings.Files {
		switch at := path.Dir(file); {
		case at == dir && t.kind == projectKind:
			t.append("srcs", t.pkg.file(file))
		case at != dir && within(at, dir) && slices.Contains(settingsFiles, path.Base(file)):
			t.deps = append(t.deps, p.settingsOf(at)...)
			inherited = inherited || !contains(p.repo.directory(dir).files, "tsconfig.json") && path.Base(file) != "package.json"
		case !inherited:
			t.deps = append(t.deps, p.plainLibrary(p.home(at), file))
		}
	}
	for _, extended := range settings.Packages {
		if inherited {
			break
		}
		if err := p.addPackage(t, path.Dir(extended.By), extended.Name); err != nil && !extended.Referenced {
			t.report(imports.Diagnose(err, diag.InFile(extended.By)))
		}
	}
}

// plainLibrary returns a library of one file that is read, not imported.
func (p *survey) plainLibrary(pkg *bazelPackage, file string) *target {
	if owners := pkg.rules().owners(relative(pkg.path, file)); len(owners) > 0 && owners[0].kind == libraryKind {
		return &target{pkg: pkg, name: owners[0].Name()}
	}
	if m := p.modules[file]; m != nil && m.library != nil && !canImport(file) {
		return m.library
	}
	if p.plain[file] == nil {
		p.plain[file] = pkg.add(libraryKind, file)
		p.plain[file].append("srcs", pkg.file(file))
	}
	return p.plain[file]
}
