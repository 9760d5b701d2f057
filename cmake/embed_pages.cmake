# Writes page_assets.cpp in the working folder, from the sources of the preview pages in PAGES.
#
# A page that opens from disk cannot import modules, so they are joined into one, each after those that it imports.
# So imports and exports must be named, nothing may be renamed on the way, and top-level names must differ.

cmake_policy(VERSION 3.22)

# Appends `name` and all that it imports to `script`, unless they are among `joined`.
function(join_module name)
    if(name IN_LIST joined)
        return()
    endif()
    list(APPEND joined ${name})
    file(READ ${PAGES}/${name} source)
    string(REGEX MATCHALL "} from \"\\./[a-z_]+\\.js" imports "${source}")
    foreach(import IN LISTS imports)
        string(REGEX REPLACE ".*/" "" import ${import})
        join_module(${import})
    endforeach()
    string(REGEX REPLACE "import {[^}]*} from \"[^\"]*\";\n" "" source "${source}")
    string(REPLACE "\nexport " "\n" source "${source}")
    set(script "${script}${source}" PARENT_SCOPE)
    set(joined ${joined} PARENT_SCOPE)
endfunction()

set(code "#include \"footplant/preview/assets.h\"\n")
foreach(page clip index)
    set(script "")
    set(joined "")
    join_module(${page}.js)
    file(READ ${PAGES}/theme.css theme)
    file(READ ${PAGES}/${page}.css style)
    file(READ ${PAGES}/${page}.html markup)
    # As characters one by one, since some compilers limit the length of a string.
    string(HEX "<style>\n${theme}${style}</style>\n${markup}<script type=\"module\">\n${script}</script>\n" bytes)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes ${bytes})
    string(APPEND code "static const char ${page}_bytes[] = {${bytes}};\n"
        "const std::string_view footplant::preview::${page}_assets(${page}_bytes, sizeof ${page}_bytes);\n")
endforeach()
file(WRITE page_assets.cpp "${code}")
