packages:
  - apps/*
  - packages/*
  - evals
  - tooling

# A plain `pnpm add` would take releases that need Node 22.
engineStrict: true
savePrefix: ""
# .npmrc silences npm's banner; pnpm should still speak.
loglevel: info

# Every native part ships prebuilt, so no install script has to run.
ignoredBuiltDependencies:
  - "@mongodb-js/zstd"
  - esbuild
  - node-liblzma
  - node-llama-cpp
  - node-pty

# The CUDA engines are hundreds of megabytes; Vulkan stays, for AMD GPUs.
ignoredOptionalDependencies:
  - "@node-llama-cpp/*-cuda"
  - "@node-llama-cpp/*-cuda-ext"
