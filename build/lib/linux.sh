# shellcheck shell=bash
# The .deb, the portable archive, and the layout that build/install shares with them.

# lay_out_linux PREFIX adds commands, menu entries and icons to a release in PREFIX/lib/sql-query-agent.
lay_out_linux() {
  local prefix=$1 icons=$1/share/icons/hicolor/scalable/apps
  mkdir -p "$prefix/bin" "$prefix/share/applications" "$icons"
  ln -sf ../lib/sql-query-agent/{sql-query-agent,sql-agent} "$prefix/bin/"
  cp "$root"/build/linux/*.desktop "$prefix/share/applications/"
  cp "$root/build/appicon.svg" "$icons/sql-query-agent.svg"
}

package_linux() {
  local work=$1 name=sql-query-agent-$version
  build_release linux "$work/$name"
  add_llama_server "$work/$name" || go_on_without_llama_server
  cp "$root/build/appicon.png" "$work/$name/icon.png"
  chmod -R u+w,go+rX,go-w "$work/$name"
  attend tar -C "$work" --owner=0 --group=0 -czf "$dist/$name-linux-$(architecture).tar.gz" "$name"

  if have dpkg-shlibdeps; then
    make_deb "$work/$name" "$work/debian/sql-query-agent"
  else
    say "The .deb is left out, because it needs Debian's dpkg-dev"
  fi
}

make_deb() {
  local release=$1 tree=$2 depends architecture
  local programs=$tree/usr/lib/sql-query-agent documents=$tree/usr/share/doc/sql-query-agent
  architecture=$(dpkg --print-architecture)
  mkdir -p "$tree/DEBIAN" "$tree/usr/lib" "$documents"
  mv "$release" "$programs"
  rm "$programs/icon.png"
  mv "$programs/LICENSE.txt" "$documents/copyright"
  mv "$programs/THIRD-PARTY-LICENSES.txt" "$documents/"
  lay_out_linux "$tree/usr"

  # dpkg-shlibdeps needs the control file of a source package. It complains of a static program, such as sql-agent.
  touch "$tree/../control"
  depends=$(cd "$tree/../.." && find "$programs" -type f ! -name sql-agent \
    -exec dpkg-shlibdeps -O --warnings=0 --ignore-missing-info -l"$programs" {} +)
  sed -e "s/@VERSION@/$version/; s/@ARCHITECTURE@/$architecture/; s/@SIZE@/$(du -sk "$tree/usr" | cut -f 1)/" \
    -e "s/@DEPENDS@/${depends#*=}/" "$root/build/linux/control" >"$tree/DEBIAN/control"
  chmod -R go+rX,go-w "$tree"
  attend dpkg-deb --root-owner-group -Zxz -z3 --build "$tree" "$dist/sql-query-agent_${version}_$architecture.deb" >&2
}
