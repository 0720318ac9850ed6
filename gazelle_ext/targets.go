package gazelle_ext

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
)

const contractFile = "contract.json"

// defaultTarget is what agent_bundle builds without `targets`.
const defaultTarget = "portable"

func (p *survey) addTargets() {
	for _, project := range p.projects {
		if project.config != nil {
			p.declareProject(project)
		}
	}
	for _, project := range p.projects {
		if project.typecheck != nil {
			p.declareTypecheck(project)
		}
	}
	for _, m := range p.modules {
		if m.imported && !m.isForeign() {
			p.use(m)
		}
	}
	var used []*module
	for _, m := range p.modules {
		if m.used {
			used = append(used, m)
		}
	}
	slices.SortFunc(used, byFile)
	for _, group := range cycles(used) {
		p.declareLibrary(group)
	}
	for _, m := range used {
		// The author of a hand-written library lists its deps.
		if len(m.owners) == 0 || m.owners[0].kind != libraryKind || m.route != nil {
			p.home(path.Dir(m.file)).report(m.problems...)
		}
		if m.library != nil {
			p.addImports(m.library, m)
		} else if len(m.owners) > 0 {
			// A hand-written library lists its own deps, but they must exist.
			p.addImports(&target{pkg: p.home(path.Dir(m.file))}, m)
		}
	}
	for _, project := range p.projects {
		if project.config != nil {
			p.describeProject(project)
		}
	}
	for _, project := range p.projects {
		if project.typecheck != nil {
			p.describeTypecheck(project)
		}
	}
	// Which package holds a plain file is known only once the packages are.
	for _, project := range p.projects {
		if project.config != nil {
			p.addFiles(project)
		}
	}
	for _, project := range p.projects {
		if project.typecheck != nil {
			p.addLooseFiles(project)
		}
	}
}

func byFile(a, b *module) int { return strings.Compare(a.file, b.file) }

// use marks a module and all it imports as needing targets. It stops at another ruleset's rule, which has its own deps.
func (p *survey) use(m *module) {
	if m.used {
		return
	}
	m.used = true
	for _, e := range m.edges {
		e.to.imported = true
		if !e.to.isForeign() {
			p.use(e.to)
		}
	}
}

func (m *module) isForeign() bool {
	return m.route == nil && len(m.owners) > 0 && m.owners[0].kind != libraryKind
}

func (p *survey) declareProject(project *project) {
	project.bundle = p.home(project.dir).single(bundleKind)
	p.use(p.modules[path.Join(project.dir, convention.ConfigFile)])
	for _, r := range project.routes {
		r.target = p.home(path.Dir(r.file())).add(routeKind, r.file())
		p.use(r.module)
	}
	// Only a test that uses node:test gets an agent_test. One for another runner belongs to that runner's rule.
	const routeTest = importsHarness | importsNodeTest
	project.tests = slices.DeleteFunc(project.tests, func(file string) bool { return p.modules[file].traits&routeTest != routeTest })
	for _, file := range project.tests {
		p.use(p.modules[file])
	}
}

// declareLibrary gives a group of modules its library. Bazel allows no cycle, so
// where a group spans packages, the first package's library takes the others'
// pieces as sources, and stands for them all.
func (p *survey) declareLibrary(group []*module) {
	if m := group[0]; len(group) == 1 && (!m.imported || m.route != nil || p.routeElsewhere(m) != nil) {
		return
	}
	slices.SortFunc(group, byFile)
	// The library is named after its first source, which should not be a kept one.
	if i := slices.IndexFunc(group, func(m *module) bool { return !m.kept }); i > 0 {
		group[0], group[i] = group[i], group[0]
	}
	var pieces []*target
	for _, m := range group {
		pkg := p.home(path.Dir(m.file))
		i := slices.IndexFunc(pieces, func(t *target) bool { return t.pkg == pkg })
		if i < 0 {
			i, pieces = len(pieces), append(pieces, pkg.add(libraryKind, m.file))
		}
		pieces[i].append("srcs", pkg.file(m.file))
		m.library = pieces[0]
	}
	for _, piece := range pieces[1:] {
		pieces[0].append("srcs", piece)
	}
}

// routeElsewhere returns the rule of a route whose project is not in the survey.
func (p *survey) routeElsewhere(m *module) *oldRule {
	if !p.partial {
		return nil
	}
	pkg := p.home(path.Dir(m.file))
	if old := pkg.rules().holder(routeKind, relative(pkg.path, m.file)); old != nil && !p.decides(pkg, old) {
		return old
	}
	return nil
}

func (p *survey) describeProject(project *project) {
	bundle, settings := project.bundle, p.settingsIn(p.home(project.dir))
	bundle.attributes["config"] = convention.ConfigFile
	bundle.attributes["project"] = settings
	if !slices.Equal(project.config.Targets, []string{defaultTarget}) {
		bundle.appendTexts("targets", project.config.Targets)
	}
	bundle.appendTexts("overridden", project.tree.Overridden)
	if project.config.Lineage {
		for _, event := range convention.LineageEvents {
			bundle.append("entries", convention.HookEntry(event))
		}
	}
	p.addImports(bundle, p.modules[path.Join(project.dir, convention.ConfigFile)])
	for _, r := range project.routes {
		p.describeRoute(r, settings)
	}
	if contains(bundle.pkg.files, contractFile) {
		contract := bundle.pkg.single(contractKind)
		contract.attributes["bundle"], contract.attributes["contract"] = bundle, contractFile
	}
	for _, file := range project.tests {
		test := p.home(path.Dir(file)).add(testKind, file)
		test.attributes["src"], test.attributes["bundle"] = test.pkg.file(file), bundle
		p.addImports(test, p.modules[file])
		if p.modules[file].traits&mentionsClient != 0 {
			_ = p.addPackage(test, project.dir, "@modelcontextprotocol/client") // The harness says how to install it.
		}
	}
}

func (p *survey) describeRoute(r *route, settings *target) {
	t, project := r.target, r.project
	t.attributes["id"], t.attributes["src"], t.attributes["project"] = r.ID, t.pkg.file(r.file()), settings
	t.appendTexts("entries", convention.Entries(r.Route, r.values))
	p.addImports(t, r.module)

	// An override's source may lie among another project's routes.
	pkg := t.pkg
	if r.Override {
		pkg = project.bundle.pkg
	}
	routes := pkg.single(routesKind)
	if routes.attributes["routes"] == nil {
		project.directories = append(project.directories, routes)
		project.bundle.append("routes", routes)
	}
	routes.append("routes", t)
	// A bad import, however deep, can hide the route's config and the packages that its entry needs.
	if r.module.traits&hasErrors != 0 {
		t.retain("entries", "files")
		routes.retain("deps")
		project.bundle.retain("types")
	}
	p.addPeers(routes, r)
}

// addPeers adds the packages that the entry generated for a route imports.
func (p *survey) addPeers(routes *target, r *route) {
	required, possible := p.peers(r)
	var missing []string
	for _, name := range required {
		if p.addPackage(routes, r.project.dir, name) != nil {
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 {
		p.reportPeers(routes.pkg, r, missing)
		routes.retain("deps")
	}
	for _, name := range possible {
		_ = p.addPackage(routes, r.project.dir, name) // if it is needed after all, the build says so
	}
	p.addConverters(routes, r)
}

// addConverters adds the converters that the project lists to a route that may have a schema for
// one. The analysis runs it, and so does the entry.
func (p *survey) addConverters(routes *target, r *route) {
	if !r.Kind.Spec().Callable || r.module.traits&(importsZod|importsPackage) == 0 {
		return
	}
	for _, peers := range convention.ConverterPeers {
		if !p.declaresAll(r.project, peers[:1]) {
			continue
		}
		for _, name := range peers {
			_ = p.addPackage(r.target, r.project.dir, name) // if it is needed after all, the build says so
			_ = p.addPackage(routes, r.project.dir, name)
		}
	}
}

// peers lists what a route's entry is sure to need, and what it may need. A
// package can hold schemas and components, which cannot be seen before it is installed.
func (p *survey) peers(r *route) (required, possible []string) {
	required = convention.Peers(r.Route)
	for _, addon := range convention.StoreAddons(r.project.config.Store, r.Server != "", r.Kind == convention.State) {
		required = append(required, addon.Peers...)
	}
	if spec := r.Kind.Spec(); spec.Browser {
		return required, spec.PossiblePeers
	}
	traits := r.module.traits
	if traits&(importsZod|importsPackage) != 0 {
		possible = append(possible, "zod")
	}
	if traits&importsOAuth != 0 {
		required = append(required, convention.OAuthPeer)
	} else if r.Kind == convention.Auth && traits&importsPackage != 0 && p.declaresAll(r.project, []string{convention.OAuthPeer}) {
		possible = append(possible, convention.OAuthPeer)
	}
	if traits&rendersJSX != 0 || traits&importsPackage != 0 && p.declaresAll(r.project, convention.JSXPeers) {
		required = append(required, convention.JSXPeers...)
	}
	return required, possible
}

// addFiles lists what is read but not imported.
func (p *survey) addFiles(project *project) {
	for _, r := range project.routes {
		if template, ok := r.values["template"].(string); ok {
			p.addFile(r.target, path.Join(path.Dir(r.file()), template))
		}
		if r.Kind.Spec().Form != convention.Folder {
			continue
		}
		files, problems := convention.ShippedFiles(p.repo, project.dir, path.Dir(r.Source))
		if project.report(problems...); problems.HasErrors() {
			r.target.retain("files")
		}
		for _, file := range files {
			if file != r.Source {
				p.addFile(r.target, path.Join(project.dir, file))
			}
		}
	}
	for _, pattern := range project.config.Files {
		p.addPrebuilt(project, "files", pattern)
	}
	for _, name := range slices.Sorted(maps.Keys(project.config.MCP.Servers)) {
		for _, pattern := range project.config.MCP.Servers[name].Files {
			p.addPrebuilt(project, "mcp.servers."+name+".files", pattern)
		}
	}
}

// addPrebuilt lists what one pattern matches. key is its list's place in the root config.
func (p *survey) addPrebuilt(project *project, key, pattern string) {
	if file := path.Join(project.dir, pattern); p.repo.output(file) == outputFile {
		p.addFile(project.bundle, file)
		return
	}
	files, err := convention.PrebuiltFiles(p.repo.disk, project.dir, []string{pattern})
	if err != nil {
		at := cmp.Or(project.config.Spans[key], diag.InFile(convention.ConfigFile))
		project.report(diag.Warnf(codeNoTarget, at, "%v", err).
			WithHint("correct the path; if a target makes the files, add it to the bundle's `files` with a `# keep` comment"))
	}
	for _, file := range files {
		p.addFile(project.bundle, path.Join(project.dir, file))
	}
}

// addFile lists a file directly, or through a library if another package has it.
func (p *survey) addFile(t *target, file string) {
	if !p.repo.lists(file) {
		return
	}
	if pkg := p.holder(file); pkg == t.pkg {
		t.append("files", pkg.file(file))
	} else {
		t.append("files", p.plainLibrary(pkg, file))
	}
}

// holder returns the package that a file will be in once the BUILD files are written.
func (p *survey) holder(file string) *bazelPackage {
	dir := path.Dir(file)
	for dir != "." && p.repo.directory(dir).build == nil && (p.packages[dir] == nil || len(p.packages[dir].targets) == 0) {
		dir = path.Dir(dir)
	}
	return p.bazelPackage(p.repo.directory(dir))
}
