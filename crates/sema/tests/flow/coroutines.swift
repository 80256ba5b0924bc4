struct Cell {
    var stored = 0
    var isSet = false
    var sometimes: Int {
        get { stored }
        _modify {
            if isSet { yield &stored }
        } // error: may end without a 'yield'
    }
    var repeatedly: Int {
        _read {
            yield stored
            if isSet { yield 0 } // error: may yield more than once
        }
    }
    var either: Int {
        _read { if isSet { yield stored } else { yield 0 } }
    }
}
