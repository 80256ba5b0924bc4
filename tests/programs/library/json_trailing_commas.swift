// Foundation allows one comma after the last item of an array or an object.
import Foundation

for text in ["[1,2,]", "{\"a\":1,}", "[1 , ]", "[,]", "[1,,]", "[\"1,]\",]"] {
    let data = Data(text.utf8)
    print(text, (try? JSONSerialization.jsonObject(with: data)) != nil, (try? JSONDecoder().decode([Int].self, from: data)) as Any)
}
