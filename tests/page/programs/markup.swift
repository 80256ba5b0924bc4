// </script><img src=x onerror="alert(1)"> <!-- '따옴표' {{data}} {{script}}
final class 노드 { var 다음: 노드? }
func f() { let 하나 = 노드(); 하나.다음 = 하나; print("</script><b>\"안녕\"</b> &amp;") }
f()
