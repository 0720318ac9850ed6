version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, misspell, unconvert]
  exclusions:
    presets: [std-error-handling]
  settings:
    # Imports point down this list:
    #
    #   cmd/routec  >  the command's packages  >  the drivers (build, action, routetest, generate)
    #   >  attest  >  assemble  >  bundle  >  graph  >  analyze  >  schema  >  the shared leaves
    #
    # depguard sees only direct imports, so each rule covers every file that it does not exempt. That closes
    # the indirect ways too, and makes a new package a leaf until it is named here.
    # A denied path covers all that starts with it, unless it ends in $.
    depguard:
      rules:
        engine:
          files: ["$all", "!**/compiler/internal/schema/**"]
          deny:
            - {
                pkg: modernc.org/quickjs,
                desc: &engine "only internal/schema runs JavaScript, so that Gazelle links no engine",
              }
            - { pkg: modernc.org/libquickjs, desc: *engine }
            - { pkg: github.com/grafana/sobek$, desc: *engine }
        cobra:
          files: ["$all", "!**/compiler/cmd/routec/**"]
          deny:
            - {
                pkg: github.com/spf13/cobra,
                desc: &flags "flags belong to cmd/routec; take options and give results",
              }
            - { pkg: github.com/spf13/pflag, desc: *flags }
        command:
          files:
            - "!$test"
            - "!**/compiler/cmd/routec/**"
            - "!**/compiler/internal/{artifact,audit,bazelrun,catalog,client,dev,explain,inspect,node,openapi,policy,review,routetest/runner,scaffold,trial}/**"
          deny:
            - {
                pkg: github.com/routec/routec/compiler/internal/audit,
                desc: &command "only cmd/routec links this, so that a change to it keeps Bazel's caches warm",
              }
            - { pkg: github.com/routec/routec/compiler/internal/bazelrun, desc: *command }
            - { pkg: github.com/routec/routec/compiler/internal/catalog, desc: *command }
            - { pkg: github.com/routec/routec/compiler/internal/client, desc: *command }
            - { pkg: github.com/routec/routec/compiler/internal/dev, desc: *command }
            - { pkg: github.com/routec/routec/compiler/internal/explain, desc: *command }
            - { pkg: github.com/routec/routec/docs, desc: *command }
            - { pkg: github.com/routec/routec/compiler/internal/artifact, desc: *command }
            - { pkg: github.com/routec/routec/compiler/internal/inspect, desc: *command }
            - { pkg: github.com/routec/routec/compiler/internal/node, desc: *command }
            - { pkg: github.com/routec/routec/compiler/internal/openapi, desc: *command }
            - { pkg: github.com/routec/routec/compiler/internal/policy, desc: *command }
            - { pkg: github.com/routec/routec/compiler/internal/review, desc: *command }
            - { pkg: github.com/routec/routec/compiler/internal/routetest/runner, desc: *command }
            - { pkg: github.com/routec/routec/compiler/internal/scaffold, desc: *command }
            - { pkg: github.com/routec/routec/compiler/internal/trial, desc: *command }
        leaves:
          files:
            - "!$test"
            - "!**/compiler/cmd/**"
            - "!**/compiler/internal/{artifact,audit,bazelrun,catalog,client,dev,explain,inspect,node,openapi,policy,review,scaffold,trial}/**"
            - "!**/compiler/internal/{action,build,generate,pack,routetest,typecheck}/**"
            - "!**/compiler/internal/{analyze,assemble,attest,bundle,graph,schema}/**"
          deny:
            - {
                pkg: github.com/routec/routec/compiler/internal/action,
                desc: &leaf "gazelle_ext and the shared leaves import no stage, and so reach no JavaScript engine",
              }
            - { pkg: github.com/routec/routec/compiler/internal/analyze, desc: *leaf }
            - { pkg: github.com/routec/routec/compiler/internal/assemble, desc: *leaf }
            - { pkg: github.com/routec/routec/compiler/internal/attest, desc: *leaf }
            - { pkg: github.com/routec/routec/compiler/internal/build, desc: *leaf }
            - { pkg: github.com/routec/routec/compiler/internal/bundle, desc: *leaf }
            - { pkg: github.com/routec/routec/compiler/internal/generate, desc: *leaf }
            - { pkg: github.com/routec/routec/compiler/internal/graph, desc: *leaf }
            - { pkg: github.com/routec/routec/compiler/internal/pack, desc: *leaf }
            - { pkg: github.com/routec/routec/compiler/internal/routetest, desc: *leaf }
            - { pkg: github.com/routec/routec/compiler/internal/schema$, desc: *leaf }
            - { pkg: github.com/routec/routec/compiler/internal/typecheck, desc: *leaf }
        stages:
          files: ["**/compiler/internal/{schema,analyze,graph,bundle,assemble,attest}/**", "!$test"]
          deny:
            - {
                pkg: github.com/routec/routec/compiler/internal/action,
                desc: &stage "a stage imports only earlier stages and the shared leaves",
              }
            - { pkg: github.com/routec/routec/compiler/internal/build, desc: *stage }
            - { pkg: github.com/routec/routec/compiler/internal/generate, desc: *stage }
            - { pkg: github.com/routec/routec/compiler/internal/pack, desc: *stage }
            - { pkg: github.com/routec/routec/compiler/internal/routetest, desc: *stage }
            - { pkg: github.com/routec/routec/compiler/internal/typecheck, desc: *stage }
        before-analyze:
          files: ["**/compiler/internal/schema/**", "!$test"]
          deny: [{ pkg: github.com/routec/routec/compiler/internal/analyze, desc: *stage }]
        before-graph:
          files: ["**/compiler/internal/{schema,analyze}/**", "!$test"]
          deny: [{ pkg: github.com/routec/routec/compiler/internal/graph, desc: *stage }]
        before-bundle:
          files: ["**/compiler/internal/{schema,analyze,graph}/**", "!$test"]
          deny: [{ pkg: github.com/routec/routec/compiler/internal/bundle, desc: *stage }]
        before-assemble:
          files: ["**/compiler/internal/{schema,analyze,graph,bundle}/**", "!$test"]
          deny: [{ pkg: github.com/routec/routec/compiler/internal/assemble, desc: *stage }]
        before-attest:
          files: ["**/compiler/internal/{schema,analyze,graph,bundle,assemble}/**", "!$test"]
          deny: [{ pkg: github.com/routec/routec/compiler/internal/attest, desc: *stage }]
formatters:
  enable: [gofmt]
