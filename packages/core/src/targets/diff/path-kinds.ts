const endings = (list: string): RegExp => new RegExp(`\\.(?:${list.trim().split(/\s+/).join('|')})$`, 'i');

const CODE = endings(`
  [cm]?[jt]sx? vue svelte astro html? css s[ac]ss less py[iwx]? ipynb rb erb php go rs java kts? scala groovy gradle
  c cc cpp cxx h hh hpp m mm swift cs fsx? vb vbs cshtml aspx? jsp dart lua p[lm] r jl exs? erl hs ml clj[sc]? zig nim sol
  asm s f90 pas sh bash zsh fish ps[dm]?1 bat cmd sql graphql proto tf hcl nix cmake mk bzl`);
const SETTINGS_AND_PROSE = endings(`
  jsonc? ya?ml toml xml ini cfg conf config properties reg (?:cs|vb|fs)proj mdx? rst tex txt`);
const CODE_NAMES =
  /(?:^|\/)(?:Dockerfile|Containerfile|(?:GNU)?Makefile|Jenkinsfile|Gemfile|Rakefile|BUILD)$/i;

const ASSET = endings(`
  png jpe?g gif webp avif heic bmp tiff? ico icns psd ai exr tga dds pdf docx? xlsx? pptx? od[tsp]
  mp[34] m4[av] wav ogg flac aac mov avi mkv webm [ot]tf woff2? eot zip gz tgz bz2 xz zst 7z rar tar jar war whl apk
  exe dll so dylib a o lib class pyc wasm bin dat iso dmg db sqlite3? parquet np[yz] h5 pkl pth? ckpt onnx safetensors gguf
  fbx glb blend uasset umap`);

export const isCodePath = (path: string): boolean => CODE.test(path) || CODE_NAMES.test(path);

/** Whether a file is named like code, configuration or prose. */
export const isSourcePath = (path: string): boolean => isCodePath(path) || SETTINGS_AND_PROSE.test(path);

/** Whether a file is named like a picture, an archive or something else that is never text. */
export const isAssetPath = (path: string): boolean => ASSET.test(path);
