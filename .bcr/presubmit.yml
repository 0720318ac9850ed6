matrix:
  platform: [debian11, ubuntu2404, macos_arm64]
  bazel: [9.x]
tasks:
  verify_targets:
    name: Build the Gazelle language and the compiler
    platform: ${{ platform }}
    bazel: ${{ bazel }}
    build_targets:
      - "@routec//compiler/cmd/routec"
      - "@routec//compiler/cmd/routec-action"
      - "@routec//gazelle_ext"
