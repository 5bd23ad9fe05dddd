import java.io.BufferedReader;
import java.io.InputStreamReader;
import weka.classifiers.rules.JRip;
import weka.core.Instances;
import weka.core.converters.ConverterUtils.DataSource;

/** For each pair of lines that name a training and a test file, prints how JRip does. */
public class JRipFolds {
    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String path; (path = input.readLine()) != null; ) {
            Instances train = read(path), test = read(input.readLine());
            JRip learner = new JRip();
            long start = System.nanoTime();
            learner.buildClassifier(train);
            double seconds = (System.nanoTime() - start) / 1e9, conditions = 0, right = 0;
            for (int i = 0; i < learner.getRuleset().size(); i++)
                conditions += ((weka.classifiers.rules.Rule) learner.getRuleset().elementAt(i)).size();
            for (int i = 0; i < test.numInstances(); i++)
                if (learner.classifyInstance(test.instance(i)) == test.instance(i).classValue()) right++;
            System.out.println(right / test.numInstances() + " " + conditions + " " + seconds);
        }
    }

    static Instances read(String path) throws Exception {
        Instances data = DataSource.read(path);
        data.setClassIndex(data.numAttributes() - 1);
        return data;
    }
}
