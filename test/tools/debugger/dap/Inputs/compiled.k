let square = i * i
y[i] = square
