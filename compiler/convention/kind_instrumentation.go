package convention

// Instrumentation sets up tracing, before any other code of the project loads.
const Instrumentation Kind = "instrumentation"

// TracingAPI is the one package of OpenTelemetry's that the runtime imports.
const TracingAPI = "@opentelemetry/api"

// Tracing is what an entry gets along with the instrumentation.
var Tracing = Addon{Key: "instrumentation", Module: "node/instrument.ts", Peers: []string{TracingAPI}}

func init() {
	declareKind(Spec{
		Kind: Instrumentation, Order: 125, Prefix: "instrumentation", File: "+instrumentation",
		Ambient: true, Exports: []string{"dispose"}, Peers: Tracing.Peers,
		// A hook is left out: an agent waits for each one, and an exporter would cost it more than its route does.
		entries: func(Route, map[string]any) []string { return []string{ProgramEntries} },
		Noun:    "instrumentation", Receives: "[`{name, version, entry}`](observability.md#the-file)",
		Globals:   []string{"InstrumentationContext"},
		Workbench: Presentation{One: "Instrumentation", Many: "Instrumentation", Icon: "M2 4h8M4.5 8h9M7 12h4"},
	})
}
