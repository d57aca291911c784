" Writes a line to the file $TOKENS for each highlighted stretch of the file: its kind and its text.
for row in range(1, line('$'))
  let stretches = []
  for column in range(1, len(getline(row)))
    let kind = tolower(synIDattr(synID(row, column, 1), 'name')[4:])
    if empty(stretches) || stretches[-1][0] != kind
      call add(stretches, [kind, ''])
    endif
    let stretches[-1][1] .= getline(row)[column - 1]
  endfor
  call filter(stretches, 'v:val[0] !~ "^$\\|rest\\|declaration\\|macrocall"')
  call writefile(map(stretches, 'v:val[0] .. " " .. trim(v:val[1])'), $TOKENS, 'a')
endfor
