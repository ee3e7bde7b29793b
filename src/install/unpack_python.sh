# Unpacks the distribution's own Python and pip into the folder $1. It needs no root and changes nothing else.
set -eu
cd "$1"
mkdir -p apt/lists/partial apt/cache/archives/partial usr/lib
ln -s usr/lib lib
set -- -o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt/cache" -o Debug::NoLocking=1 \
    -o "APT::Sandbox::User=$(id -un)"
# Without the system's hooks, which expect root and tidy the system's own cache.
printf '#clear APT::Update;\n' > apt/apt.conf
set -- "$@" -c apt/apt.conf

apt-get "$@" update
python=$(apt-cache "$@" depends python3 | sed -n 's/^ *Depends: \(python3\.[0-9]*\)$/\1/p')
apt-get "$@" install --yes --download-only --reinstall --no-install-recommends \
    "$python-minimal" "lib$python-minimal" "lib$python-stdlib" python3-pip-whl
for package in apt/cache/archives/*.deb; do
    dpkg-deb --fsys-tarfile "$package" | tar -x --keep-directory-symlink --no-same-owner
done
rm -r apt
ln -s "$python" usr/bin/python3
mv usr/share/python-wheels/pip-*.whl pip.whl
LD_LIBRARY_PATH=$(echo "$PWD"/usr/lib/*-linux-*) usr/bin/python3 -m compileall -q "usr/lib/$python" || true
