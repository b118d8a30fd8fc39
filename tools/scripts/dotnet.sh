# shellcheck shell=bash disable=SC2154
# For the scripts that need C#. Source setup.sh first.

export DOTNET_CLI_HOME=$root/build/csharp/home DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1
export NUGET_PACKAGES=$root/build/csharp/restored
packages=$root/build/csharp/packages

# Takes conda-forge's SDK 8, which unlike later ones builds for netstandard2.1 with no download. Without micromamba, it
# takes the `dotnet` that is there, or fails.
need_dotnet() {
  if from_conda dotnet dotnet-sdk=8; then
    export DOTNET_ROOT=$root/build/dotnet/lib/dotnet
    PATH=$DOTNET_ROOT:$PATH
  fi
  command -v dotnet >/dev/null
}

# in_copy FOLDER COMMAND...: runs a dotnet command on a copy of a project outside the checkout, with no source of
# packages but Rondel's own.
in_copy() {
  local copy status=0
  copy=$(mktemp -d)
  cp -r "$1/." "$copy"
  (cd "$copy" && dotnet restore --source "$packages" -v quiet --disable-build-servers && dotnet "${@:2}" --no-restore) >&2 || status=$?
  rm -rf "$copy"
  return $status
}

# pack_unity VERSION CONTENTS: lays out the binding's source as Unity's package manager wants it, with these libraries and notices.
pack_unity() {
  local folder=$packages/com.rondel.runtime platform
  cp -r "$root/tools/bindings/unity" "$folder"
  sed -i "s/@VERSION@/$1/" "$folder/package.json"
  cp "$root"/tools/bindings/csharp/*.cs "$folder/Runtime"
  cp -r "$2/licences" "$folder"
  for platform in "$2"/runtimes/*; do install -D -t "$folder/Runtime/Plugins/${platform##*/}" "$platform"/native/*; done
}

# pack_csharp PRESET [WINDOWS_PRESET]: makes the packages, with the C library of each of those builds inside.
pack_csharp() {
  local contents=$root/build/csharp/contents version platform
  build "$1" rondel_c
  platform=linux-$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
  version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$root/build/$1/CMakeCache.txt")
  rm -rf "$contents" "$packages" "$NUGET_PACKAGES/rondel"
  mkdir -p "$contents/runtimes/$platform/native" "$packages"
  strip -o "$contents/runtimes/$platform/native/librondel_c.so" "$root/build/$1/tools/bindings/c/librondel_c.so"
  if [[ -n ${2:-} ]]; then
    build "$2" rondel_c
    mkdir -p "$contents/runtimes/win-x64/native"
    x86_64-w64-mingw32-strip -o "$contents/runtimes/win-x64/native/rondel_c.dll" "$root/build/$2/bin/rondel_c.dll"
  fi
  copy_notices "$contents/licences" ${2:+mingw-w64-common}
  in_copy "$root/tools/bindings/csharp" pack -v quiet --disable-build-servers -o "$packages" \
    -p:Version="$version" -p:RondelContents="$contents"
  pack_unity "$version" "$contents"
}

# build_csharp FOLDER NAME [OPTION...]: builds a program against the package, in build/csharp/NAME.
build_csharp() { in_copy "$1" publish -v quiet --disable-build-servers -o "$root/build/csharp/$2" "${@:3}"; }
