final class Basket { var items = ["pear"] }
let basket = Basket()
func add(to items: inout [String]) { items.append(basket.items[0]) }
let path = \Basket.items
add(to: &basket[keyPath: path])
